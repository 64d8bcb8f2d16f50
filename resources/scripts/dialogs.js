// Makes alert, confirm and prompt wait on a request that Maho answers from a native bar.
// The request holds up only the page, where Qt's own dialogs would hold up the window.
(channel) => {
  // The channel's name lasts as long as the tab, so sites could track by it. Nothing that a page can replace sees it.
  const Request = XMLHttpRequest;
  const { open, send } = Request.prototype;
  const responseText = Object.getOwnPropertyDescriptor(Request.prototype, "responseText").get;
  const { apply } = Reflect;
  const { parse, stringify } = JSON;
  for (const kind of ["alert", "confirm", "prompt"]) {
    const builtIn = window[kind];
    window[kind] = (message = "", suggestion = "") => {
      const words = [message, suggestion].map((text) => String(text).slice(0, 2000).toWellFormed());
      try {
        const request = new Request();
        apply(open, request, ["GET", `${channel}?${encodeURIComponent(stringify([kind, ...words]))}`, false]);
        apply(send, request, []);
        const answer = parse(apply(responseText, request, []));
        return { alert: undefined, confirm: answer !== null, prompt: answer }[kind];
      } catch {
        // The page's policy forbids such requests, or Maho refused this one.
        return builtIn.call(window, message, suggestion);
      }
    };
  }
}
