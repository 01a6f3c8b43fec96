export async function startWriting() {}

export function openWriting() {}
