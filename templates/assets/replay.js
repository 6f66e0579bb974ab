// Shows a finished game. Who played whom stays hidden until its end, or the spoiler switch.

import { byId } from "./browser.js";
import { startPlayback } from "./playback.js";
import { position } from "./position.js";

const result = byId("result");

if (location.hash === "#cast") position.set(result, "opening");
position.follow((line) => (byId("cast").hidden = line !== result && !position.showsSpoilers));
startPlayback();
