// Chooses the first screen: the lesson, or the full lab.

import { openLab } from "./lab.js";

document.querySelector("#lab").hidden = false;
await openLab();
