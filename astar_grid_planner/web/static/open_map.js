// The dialog that opens a user's own map.

import { $ } from "./panels.js";
import { ask } from "./python.js";

const DOUBLE_CLICK_MS = 400;

export function listenToOpening(send) {
  $("#open").onclick = () => {
    $("#opening form").reset();
    $("#open-error").textContent = "";
    $("#opening").showModal();
  };
  $("#opening form").onsubmit = (event) => {
    if (!event.submitter.value) return;
    event.preventDefault();
    send("open", new FormData(event.target));
  };
}

export async function openMap(form) {
  $("#open-error").textContent = "";
  try {
    // The dialog waits for the second click of a double click, which would land on the map.
    await Promise.all([ask("map", form), new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS))]);
  } catch (error) {
    if (!$("#opening").open) throw error;
    $("#open-error").textContent = error.message; // the dialog stays open, to be put right
    return false;
  }
  $("#opening").close();
  return true;
}
