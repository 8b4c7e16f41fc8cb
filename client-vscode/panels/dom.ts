/** Builds pages from elements and text nodes, so that no text is ever read as markup. */

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: string, title: string, onclick: () => void): HTMLButtonElement {
  return element("button", { title, onclick }, label);
}

export function note(text: string): HTMLElement {
  return element("p", { className: "note" }, text);
}
