import { LangCode } from "./language-codes.ts";

/** One translation of a text. */
export type MultiLang = readonly [language: LangCode, text: string];

/** Plain text, or its translations. */
export type Translatable = string | readonly MultiLang[];

/** `gb.language`. */
export class Language {
  constructor(private current: LangCode) {}

  getCurrentLang(): LangCode {
    return this.current;
  }

  setCurrentLang(language: LangCode): void {
    this.current = language;
  }

  /** The text in the current language, or else in English, or else the first. */
  get(text: Translatable): string {
    if (!Array.isArray(text)) return String(text);
    const inLanguage = (wanted: LangCode): MultiLang | undefined => text.find(([language]) => language === wanted);
    return (inLanguage(this.current) ?? inLanguage(LangCode.en) ?? text[0])?.[1] ?? "";
  }

  _get(text: Translatable): string {
    return this.get(text);
  }
}
