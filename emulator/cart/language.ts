/** The languages that the console's settings offer, by the numbers that it stores for them. */
export enum LangCode {
  nl = 38,
  en = 40,
  fr = 47,
  de = 51,
  hu = 61,
  it = 70,
  pl = 124,
  es = 146,
}

export const LANG_DE: LangCode = LangCode.de;
export const LANG_EN: LangCode = LangCode.en;
export const LANG_ES: LangCode = LangCode.es;
export const LANG_FR: LangCode = LangCode.fr;
export const LANG_HU: LangCode = LangCode.hu;
export const LANG_IT: LangCode = LangCode.it;
export const LANG_NL: LangCode = LangCode.nl;
export const LANG_PL: LangCode = LangCode.pl;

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
}
