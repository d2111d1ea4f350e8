import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { fenced, inline, prose } from "../../src/query/markdown-text.ts";
import { inert } from "../../src/text.ts";
import { seeded } from "../support/core.ts";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";

const render = (markdown) => new MarkdownIt({ html: true }).render(markdown);

test("an export renders as a conversation, with tool output folded", () => {
  const world = new World();
  world.claude("s", [
    claude.user("Why does `<div>` *overflow*?"),
    claude.call("c1", "mcp__web__read_page", { url: "a.html" }),
    claude.result("c1", "```\n<b>bold</b>"),
    claude.assistant("1. Try this:\n   ```html\n   <div>\n   ```\n2. Reload"),
  ]);
  const html = render(world.ok("export", 1));
  expect(html.match(/<h2>\w+/g)).toEqual(["<h2>User", "<h2>Assistant"]);
  expect(html).toContain("Why does <code>&lt;div&gt;</code> <em>overflow</em>?");
  expect(html).toContain("<strong>mcp__web__read_page</strong>");
  expect(html).toContain(
    "<summary>Result</summary>\n<pre><code>```\n&lt;b&gt;bold&lt;/b&gt;\n</code></pre>\n</details>",
  );
  expect(html).toContain('<code class="language-html">&lt;div&gt;\n</code></pre>\n<ol start="2">');
});

const PIECES = [
  "`",
  "``",
  "```",
  "~~~",
  "\n",
  "\n\n",
  "\r",
  "\u2028",
  " ",
  "   ",
  "\t",
  "\\",
  "- ",
  "> ",
  "|",
  "-|-",
  "x",
];
const MARKUP = ["<script>", "![a](b)", "[a](", "[a]: ", ")", '"', "<", "!", "<!--"];
const tricky = fc
  .array(fc.constantFrom(...PIECES, ...MARKUP), { maxLength: 25, size: "max" })
  .map((parts) => parts.join(""));

test.each([prose, inline, fenced])(
  "no text gets HTML or an image through %o, or swallows what follows it",
  (write) => {
    const isHarmless = (text) => {
      const html = render(
        inert(`${write === inline ? "# " : ""}${write(text)}\n\n${fenced("<script>")}\n\n# End\n`),
      );
      expect(html).not.toMatch(/<script|<img|<!--/);
      expect(html).toMatch(/<h1>End<\/h1>\n$/);
    };
    const examples = [
      "``<script>`",
      "````<!--`",
      "~~~-|-\n-|-",
      "  ```\n```\n<script>",
      "a `b\nc` <script> `d`",
      "[a](`) <script> `",
    ].map((text) => [text]);
    fc.assert(fc.property(tricky, isHarmless), { ...seeded(2000), examples });
  },
);
