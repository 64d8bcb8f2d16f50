// Finds the one-time-code field that has focus, and fills it when told to. It runs in the top frame alone, in a
// world that the page's scripts can't see, and it learns of a code only once the person has chosen to fill it.
const mahoCodeField = (() => {
  const TYPES = ["text", "tel", "number", "password"];
  const SURELY = /\b(t?otp|2fa|mfa)|one.?time|two.?(factor|step)|(verif|confirm|auth|log.?in|sign.?in)\w*.?code/;
  const PERHAPS = /\b(pass)?code\b|c[oó]digo|codice|\bkod|код|验证码|驗證碼|コード|인증/;
  const OTHER_CODES =
    /\b(zip|post|promo|coupon|discount|voucher|gift|referr|invit|country|area|sort|swift|tax|card|cv[cv]|csc|captcha|search|source)/;
  const BOXES = { least: 4, most: 10 };

  // The inputs that the browser was last told of, under a name that no other document can give to its own.
  let current = null;
  let tell = null;

  const isWritable = (input) =>
    input instanceof HTMLInputElement && TYPES.includes(input.type) && !input.disabled && !input.readOnly;

  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  }

  const isMarked = (input) => /\bone-time-code\b/i.test(input.getAttribute("autocomplete") ?? "");

  function wordsOf(input) {
    const attributes = ["name", "id", "placeholder", "aria-label", "autocomplete"].map((name) => input.getAttribute(name));
    const labels = [...(input.labels ?? []), ...(input.ariaLabelledByElements ?? [])].map((label) => label.textContent);
    const words = [...attributes, ...labels].join(" ").slice(0, 1000);
    return words.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ").toLowerCase();
  }

  // The row of one-character boxes that `input` is one of. Some forms enable each only in its turn.
  function boxesAround(input) {
    const isBox = (box) =>
      TYPES.includes(box.type) && (box.maxLength === 1 || (box.offsetWidth > 0 && box.offsetWidth < 1.5 * box.offsetHeight));
    let parent = input.parentNode;
    for (let depth = 0; parent && depth < 4 && isBox(input); depth++, parent = parent.parentNode) {
      const boxes = [...parent.querySelectorAll("input")].filter(isBox);
      if (boxes.length >= BOXES.least) return boxes.length <= BOXES.most ? boxes : null;
    }
    return null;
  }

  function fieldInFocus() {
    const input = focused();
    // A sandboxed document has the site's address, but not its origin.
    if (!isSecureContext || self.origin !== location.origin || !isWritable(input)) return null;
    const boxes = boxesAround(input);
    if (isMarked(input)) return boxes ?? [input];
    const words = wordsOf(input);
    if (OTHER_CODES.test(words) || /\bcc-/.test(words)) return null;
    if (SURELY.test(words)) return boxes ?? [input];
    return input.type === "password" ? null : (boxes ?? (PERHAPS.test(words) ? [input] : null));
  }

  const isCurrent = (inputs) =>
    inputs?.length === current?.inputs.length && (inputs ?? []).every((input, at) => input === current.inputs[at]);

  function look() {
    const inputs = fieldInFocus();
    if (!tell || isCurrent(inputs)) return;
    current = inputs && { inputs, name: crypto.randomUUID() };
    tell(current?.name ?? "", self.origin, inputs?.length ?? 0, inputs?.[0].maxLength ?? 0);
  }

  function type(input, text) {
    input.focus();
    // From this world, the assignment goes past any setter that a framework has put on the element.
    input.value = text;
    input.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType: "insertText", data: text }));
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function fill(name, origin, pieces) {
    // The page may have gone elsewhere, or moved the focus, since the click.
    if (name !== current?.name || self.origin !== origin || !isCurrent(fieldInFocus())) return false;
    current.inputs.forEach((input, at) => type(input, pieces[at]));
    return true;
  }

  // Focus that moves within one shadow tree sends the window no focus event.
  for (const event of ["focusin", "focusout", "keyup", "pointerup"]) {
    addEventListener(event, () => setTimeout(look), true);
  }
  new QWebChannel(qt.webChannelTransport, (channel) => {
    tell = channel.objects.field.report;
    // The last document's field is gone.
    tell("", "", 0, 0);
    look();
  });
  return { fill };
})();
