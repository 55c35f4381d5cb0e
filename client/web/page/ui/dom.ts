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

/** Fills a `<dl>`, and leaves it alone if it already says the same. */
export function showPairs(list: HTMLElement, pairs: [string, string][]): void {
  const rows = pairs.map(([key, value]) =>
    make("div", "", make("dt", "", key), make("dd", "", value)),
  );
  const old = list.children;
  if (rows.length === old.length && rows.every((row, at) => row.isEqualNode(old.item(at)))) return;
  list.replaceChildren(...rows);
}
