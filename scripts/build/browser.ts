export async function buildBrowser(): Promise<void> {}
