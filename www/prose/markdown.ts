// Markdown as templates. Nothing in it is ever read as HTML, so a stranger's text stays text.

import type { MarkedToken, Token, Tokens } from "marked";
import { html, nothing } from "../text/templates.js";

export interface Extensions {
  /** Draws a fenced block or a span of code, or leaves it with `undefined`. */
  code?(token: Tokens.Code | Tokens.Codespan): unknown;
}

export function markdown(tokens: Token[] = [], extensions: Extensions = {}): unknown[] {
  const within = (inner: Token[] | undefined): unknown[] => markdown(inner, extensions);
  return (tokens as MarkedToken[]).map((token) => {
    switch (token.type) {
      case "space":
      case "def":
        return nothing;
      case "heading":
        return html`<h3>${within(token.tokens)}</h3>`;
      case "paragraph":
        return html`<p>${within(token.tokens)}</p>`;
      case "blockquote":
        return html`<blockquote>${within(token.tokens)}</blockquote>`;
      case "strong":
        return html`<strong>${within(token.tokens)}</strong>`;
      case "em":
        return html`<em>${within(token.tokens)}</em>`;
      case "br":
        return html`<br />`;
      case "hr":
        return html`<hr />`;
      case "codespan":
        return extensions.code?.(token) ?? html`<code>${token.text}</code>`;
      case "code":
        return extensions.code?.(token) ?? html`<pre>${token.text}</pre>`;
      case "link":
        return /^https?:/i.test(token.href)
          ? html`<a href=${token.href} target="_blank" rel="noreferrer">${within(token.tokens)}</a>`
          : within(token.tokens);
      case "list": {
        const items = token.items.map((item) => html`<li>${within(item.tokens)}</li>`);
        return token.ordered ? html`<ol start=${token.start}>${items}</ol>` : html`<ul>${items}</ul>`;
      }
      case "table":
        return html`<table class="results">
          <thead><tr>${token.header.map((cell) => html`<th scope="col">${within(cell.tokens)}</th>`)}</tr></thead>
          <tbody>${token.rows.map((row) => html`<tr>${row.map((cell) => html`<td>${within(cell.tokens)}</td>`)}</tr>`)}</tbody>
        </table>`;
      case "text":
        return token.tokens ? within(token.tokens) : token.text;
      case "escape":
      case "image":
        return token.text;
      default:
        return token.raw;
    }
  });
}
