// Qt must name the chosen files the moment a file input asks, so Maho answers "none" and opens its picker.
// When the person has chosen, Maho presses F24, and the same input asks again.
(() => {
  const { prototype } = HTMLInputElement;
  const { showPicker } = prototype;
  let waiting = null;

  const hush = (event) => event.isTrusted && event.stopImmediatePropagation();
  const remember = (input) => {
    if (input instanceof HTMLInputElement && input.type === "file") {
      waiting = input;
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
      showPicker.call(waiting);
      waiting = null;
    }
  }, true);
})();
