// Makes alert, confirm and prompt wait on a request that Maho answers from a native bar.
// The request holds up only the page, where Qt's own dialogs would hold up the window.
(channel) => {
  const Request = XMLHttpRequest;
  const { parse, stringify } = JSON;
  for (const kind of ["alert", "confirm", "prompt"]) {
    const builtIn = window[kind];
    window[kind] = (message = "", suggestion = "") => {
      const words = [message, suggestion].map((text) => String(text).slice(0, 2000).toWellFormed());
      try {
        const request = new Request();
        request.open("GET", `${channel}?${encodeURIComponent(stringify([kind, ...words]))}`, false);
        request.send();
        const answer = parse(request.responseText);
        return { alert: undefined, confirm: answer !== null, prompt: answer }[kind];
      } catch {
        // The page's policy forbids such requests.
        return builtIn.call(window, message, suggestion);
      }
    };
  }
}
