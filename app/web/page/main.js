// Shows the seat's screen, at the tab's size and with the display's own pixels.

import RFB from "./novnc/core/rfb.js";
import { setUpFiles } from "./files.js";
import { followClipboard, setUpKeys } from "./keys.js";

const RETRY_MS = 2000;
const RESIZE_PAUSE_MS = 150;

const status = document.getElementById("status");
let connection = null;

// noVNC would ask for CSS pixels, which blurs. So this sends RFB's SetDesktopSize itself, for one screen.
function requestSize() {
    if (connection === null) {
        return;
    }
    const width = Math.round(innerWidth * connection.scale);
    const height = Math.round(innerHeight * connection.scale);
    const message = new DataView(new ArrayBuffer(24));
    message.setUint8(0, 251);
    message.setUint16(2, width);
    message.setUint16(4, height);
    message.setUint8(6, 1);
    message.setUint16(16, width);
    message.setUint16(18, height);
    connection.socket.send(message.buffer);
}

function retry() {
    connection = null;
    status.textContent = "There is no connection. Trying again…";
    setTimeout(connect, RETRY_MS);
}

async function connect() {
    const answer = await fetch(`window?scale=${devicePixelRatio}`, { method: "POST" }).catch(() => null);
    if (!answer?.ok) {
        retry();
        return;
    }
    const { scale } = await answer.json();
    const socket = new WebSocket(new URL("vnc", location.href).href.replace(/^http/, "ws"));
    const rfb = new RFB(document.getElementById("screen"), socket);
    rfb.scaleViewport = true;
    rfb.qualityLevel = 9;
    rfb.background = "#f3f5f8";
    rfb.addEventListener("disconnect", retry);
    rfb.addEventListener("connect", () => {
        connection = { rfb, socket, scale };
        status.textContent = "";
        requestSize();
        rfb.focus();
    });
    followClipboard(rfb);
}

let resizeTimer = 0;
addEventListener("resize", () => {
    clearTimeout(resizeTimer);
    resizeTimer = setTimeout(requestSize, RESIZE_PAUSE_MS);
});
setUpKeys(() => connection?.rfb);
setUpFiles(() => connection?.rfb.focus());
connect();
