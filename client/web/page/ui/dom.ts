/** The element of index.html with this id. */
export function element(id: string): HTMLElement;
export function element<Type extends HTMLElement>(id: string, type: new () => Type): Type;
export function element(id: string, type: new () => HTMLElement = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html has no ${type.name} #${id}`);
  return found;
}

/** Strings among the children become text, whatever they hold. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Leaves the element alone if it already says the same. */
export function showText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * Makes an element's children the same as these. It keeps the old ones where it can, since a new
 * one would lose the focus, and a click that is under way.
 */
export function showChildren(parent: Node, children: readonly Node[]): void {
  const old = [...parent.childNodes];
  children.forEach((fresh, at) => {
    const kept = old[at];
    if (!kept) parent.appendChild(fresh);
    else if (kept.isEqualNode(fresh)) return;
    else if (kept instanceof HTMLElement && fresh instanceof HTMLElement) patch(kept, fresh);
    else kept.replaceWith(fresh);
  });
  for (const extra of old.slice(children.length)) extra.remove();
}

function patch(kept: HTMLElement, fresh: HTMLElement): void {
  // The page's policy lets no style be set as an attribute.
  if (kept.tagName !== fresh.tagName || kept.style.cssText !== fresh.style.cssText) {
    kept.replaceWith(fresh);
    return;
  }
  for (const name of kept.getAttributeNames())
    if (!fresh.hasAttribute(name)) kept.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (name !== "style") kept.setAttribute(name, value);
  showChildren(kept, [...fresh.childNodes]);
}

/** Fills a `<dl>`. */
export function showPairs(list: HTMLElement, pairs: [string, string][]): void {
  const rows = pairs.map(([key, value]) =>
    make("div", "", make("dt", "", key), make("dd", "", value)),
  );
  showChildren(list, rows);
}
