// Markdown as tokens. Marked recurses for each level of nesting, and searches the rest of a paragraph for
// the end of each mark, so what has too much of either stays plain text.

import { Lexer, type Token } from "marked";

const MOST_DEPTH = 12;
/** In one paragraph. */
const MOST_MARKS = 500;
const MARKS = /[*_~`[<]/g;

class BoundedLexer extends Lexer {
  #depth = 0;
  /** The characters that may still be read again, as part of something else. */
  #allowance: number;

  constructor(length: number) {
    super();
    this.#allowance = MOST_DEPTH * length;
  }

  override blockTokens<Tokens extends Token[]>(text: string, tokens?: Tokens, isClipped?: boolean): Tokens {
    return this.#nested(text, tokens, (into) => super.blockTokens(text, into, isClipped)) as Tokens;
  }

  override inlineTokens(text: string, tokens?: Token[]): Token[] {
    const isCrowded = (text.match(MARKS)?.length ?? 0) > MOST_MARKS;
    return this.#nested(text, tokens, (into) =>
      isCrowded ? plain(text, into) : super.inlineTokens(text, into),
    );
  }

  #nested(text: string, tokens: Token[] = [], read: (into: Token[]) => Token[]): Token[] {
    if (this.#depth > 0) this.#allowance -= text.length;
    if (this.#depth > MOST_DEPTH || (this.#depth > 0 && this.#allowance < 0)) return plain(text, tokens);
    this.#depth++;
    read(tokens);
    this.#depth--;
    return tokens;
  }
}

function plain(text: string, tokens: Token[]): Token[] {
  tokens.push({ type: "text", raw: text, text });
  return tokens;
}

export function tokensOf(markdown: string): Token[] {
  return new BoundedLexer(markdown.length).lex(markdown);
}
