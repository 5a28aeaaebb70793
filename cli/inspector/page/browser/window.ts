// The little of the DOM that the page uses. TypeScript's own `dom` library is global: it would change the types of
// Node's fetch, and let any file of the program use `name` or `document` by mistake.

export interface PageNode {
  readonly nodeName: string;
  readonly childNodes: ArrayLike<PageNode>;
  textContent: string | null;
  remove(): void;
  replaceWith(other: PageNode): void;
}

export interface PageElement extends PageNode {
  readonly value?: string;
  append(child: PageNode): void;
  closest(selector: string): PageElement | null;
  getAttribute(name: string): string | null;
  getAttributeNames(): string[];
  setAttribute(name: string, value: string): void;
  removeAttribute(name: string): void;
  addEventListener(type: string, listener: (event: PageInput) => void): void;
}

export interface PageInput {
  target: PageElement;
  key?: string;
  preventDefault(): void;
}

interface PageWindow {
  document: {
    title: string;
    getElementById(id: string): PageElement | null;
    createElementNS(namespace: string, tag: string): PageElement;
    createTextNode(text: string): PageNode;
  };
  location: { search: string };
  navigator: { clipboard?: { writeText(text: string): Promise<void> } };
  EventSource: new (url: string) => {
    onmessage: (message: { data: string }) => void;
    onopen: () => void;
    onerror: () => void;
  };
}

export const browser = globalThis as unknown as PageWindow;
