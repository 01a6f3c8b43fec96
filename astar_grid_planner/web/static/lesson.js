// The lesson.

export async function openLesson({ toLab }) {
  toLab();
}

export function pauseLesson() {}
