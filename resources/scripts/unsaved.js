// Whether this document would object to being left. Qt's own way to ask unloads one that doesn't.
(() => {
  // As in Chromium, only a document that the person has used may object.
  if (!navigator.userActivation.hasBeenActive) return false;
  const event = document.createEvent("BeforeUnloadEvent");
  event.initEvent("beforeunload", false, true);
  return !dispatchEvent(event) || event.returnValue !== "";
})();
