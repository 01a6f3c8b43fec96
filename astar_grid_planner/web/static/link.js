export const hasLink = () => false;

export async function startLinks() {}
