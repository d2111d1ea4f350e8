// Markdown becomes React elements from a fixed list, never a string of HTML.
import markdownIt, { type Token } from "markdown-it";
import { Children, createElement, memo, type ReactNode } from "react";
import { Code } from "./code.tsx";
import { EmbeddedImage } from "./image.tsx";

const parser = markdownIt({ html: false, linkify: true });
// Or a file's name, such as main.rs, would become a link.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

const PLAIN_TAGS = new Set(["p", "blockquote", "ul", "li", "em", "strong", "s", "thead", "tbody", "tr"]);
/** Emphasis can nest without end, and drawing it would overflow the stack. */
const MAX_DEPTH = 20;
const WEB_ADDRESS = /^https?:\/\//i;

const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? "");

function container(token: Token, children: ReactNode[]): ReactNode {
  const element = (tag: string, props: object | null = null) =>
    createElement(tag, props, Children.toArray(children));
  const { tag } = token;
  if (PLAIN_TAGS.has(tag) && !token.hidden) return element(tag);
  if (/^h\d$/.test(tag)) return element("h3", { className: tag });
  if (tag === "ol") return element(tag, { start: attribute(token, "start") || undefined });
  if (tag === "th" || tag === "td")
    return element(tag, { style: { textAlign: attribute(token, "style").split(":")[1] } });
  if (tag === "table") return element(tag, { tabIndex: 0 });
  if (tag !== "a") return element("span");
  const href = attribute(token, "href");
  return WEB_ADDRESS.test(href)
    ? element("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" })
    : element("span", { className: "dead-link", title: href });
}

function leaf(token: Token): ReactNode {
  switch (token.type) {
    case "inline":
      return Children.toArray(elementsOf(token.children ?? []));
    case "fence":
    case "code_block":
      return <Code text={token.content.replace(/\n$/, "")} language={token.info.trim().split(/\s/)[0]} />;
    case "code_inline":
      return <code>{token.content}</code>;
    case "image":
      return <EmbeddedImage url={attribute(token, "src")} description={token.content || "Image"} />;
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    default:
      return token.content;
  }
}

function elementsOf(tokens: Token[]): ReactNode[] {
  const open: { token: Token; siblings: ReactNode[] }[] = [];
  let nodes: ReactNode[] = [];
  for (const token of tokens) {
    if (token.nesting === 0) nodes.push(leaf(token));
    else if (token.level > MAX_DEPTH) continue;
    else if (token.nesting === 1) {
      open.push({ token, siblings: nodes });
      nodes = [];
    } else {
      const parent = open.pop();
      parent?.siblings.push(container(parent.token, nodes));
      nodes = parent?.siblings ?? nodes;
    }
  }
  return nodes;
}

export const Markdown = memo(({ text }: { text: string }) =>
  Children.toArray(elementsOf(parser.parse(text, {}))),
);
