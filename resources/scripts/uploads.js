// Qt must name the chosen files the moment a file input asks, so Maho answers "none" and opens its picker.
// When the person has chosen, Maho presses F24, and the same input asks again.
// Qt doesn't say which frame asks, so each request bears a mark among its file types, which no other site can know.
(() => {
  const { prototype } = HTMLInputElement;
  const { showPicker } = prototype;
  const MARK = `.maho${crypto.getRandomValues(new BigUint64Array(2)).join("")}`;
  let waiting = null;

  // Their pickers can't ask again. Without them, sites fall back on a file input.
  for (const name of ["showOpenFilePicker", "showSaveFilePicker", "showDirectoryPicker"]) delete window[name];

  function mark(input) {
    const before = input.getAttribute("accept");
    if (before?.includes(MARK)) return;
    const marked = (input.accept = `${before ?? ""},${MARK}`);
    setTimeout(() => {
      if (input.accept !== marked) return;
      if (before === null) input.removeAttribute("accept");
      else input.accept = before;
    });
  }

  const hush = (event) => event.isTrusted && event.stopImmediatePropagation();
  const remember = (input) => {
    if (input instanceof HTMLInputElement && input.type === "file") {
      waiting = input;
      mark(input);
      input.addEventListener("cancel", hush, { capture: true, once: true });
    }
  };

  addEventListener("click", (event) => remember(event.composedPath()[0]), true);
  // An input that isn't in the document sends its events nowhere.
  for (const name of ["click", "showPicker", "dispatchEvent"]) {
    const builtIn = prototype[name];
    prototype[name] = function (...values) {
      if (name !== "dispatchEvent" || values[0]?.type === "click") remember(this);
      return builtIn.apply(this, values);
    };
  }

  addEventListener("keydown", (event) => {
    if (event.isTrusted && event.key === "F24" && waiting) {
      event.stopImmediatePropagation();
      mark(waiting);
      showPicker.call(waiting);
      waiting = null;
    }
  }, true);
})();
