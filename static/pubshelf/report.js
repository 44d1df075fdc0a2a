// Renews the preview if the form was changed before htmx was there to notice, as happens on a slow line.
addEventListener("pageshow", () => {
  const form = document.querySelector("form.report");
  const untouched = form.cloneNode(true);
  untouched.reset();
  const queryOf = (each) => String(new URLSearchParams(new FormData(each)));
  if (queryOf(form) !== queryOf(untouched)) htmx.trigger(form, "input");
});
