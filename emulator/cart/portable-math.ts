export const PORTABLE_MATH = {};
