// The file input covers the drop zone, so the browser does the dropping. This only shows what is going on.
for (const zone of document.querySelectorAll(".dropzone")) {
  const input = zone.querySelector("input");
  const caption = zone.querySelector("[data-chosen-files]");
  const invitation = caption.textContent;
  input.addEventListener("change", () => {
    caption.textContent = Array.from(input.files, (file) => file.name).join(", ") || invitation;
    zone.classList.toggle("filled", input.files.length > 0);
  });
  for (const type of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(type, () => zone.classList.toggle("over", type === "dragenter"));
  }
}
