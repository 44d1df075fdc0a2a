{% load i18n %}// Puts a list of publications where this script's tag stands. The query of the script's address is the list's filter.
(() => {
  const script = document.currentScript;
  const { search } = new URL(script.src);
  const place = document.createElement("div");
  const show = (content) => {
    place.append(content);
    if (document.body.contains(script)) script.after(place);
    else document.body.append(place);
  };

  // A busy site says when to come back. Each visitor adds a little, so that they do not all return at once.
  const fetchList = async (triesLeft) => {
    const response = await fetch(new URL(`embed/${search}`, script.src), { credentials: "omit" });
    if (![429, 503].includes(response.status) || !triesLeft) return response;
    const seconds = (Number(response.headers.get("Retry-After")) || 5) * (1 + Math.random() / 2);
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    return fetchList(triesLeft - 1);
  };

  const load = async () => {
    try {
      const response = await fetchList(4);
      if (!response.ok) throw new Error(await response.text());
      show(document.createRange().createContextualFragment(await response.text()));
    } catch (error) {
      console.warn("Pubshelf:", error.message);
      const link = document.createElement("a");
      link.href = new URL(`./${search}`, script.src);
      link.textContent = "{% filter escapejs %}{% translate 'Publications' %}{% endfilter %}";
      show(link);
    }
  };

  if (document.body) load();
  else document.addEventListener("DOMContentLoaded", load);
})();
