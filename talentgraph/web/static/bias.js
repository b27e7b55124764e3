// Posts the file of groups without a navigation, so that the browser's history keeps no copy of it.
import { replaceRegions, runWithErrorAlert } from "./requests.js";

document.getElementById("groups-form")?.addEventListener("submit", (event) => {
  event.preventDefault();
  runWithErrorAlert(event.target, () => replaceRegions("/bias", { method: "POST", body: new FormData(event.target) }));
});
