// Apart from the parser, for those who only need the figures.
export const MAX_EXPRESSION_LENGTH: number = 1000;
export const MAX_EXPRESSION_DEPTH: number = 64;
