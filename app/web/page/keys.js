// Makes the browser's clipboard the window's, and a Mac's Cmd its Ctrl.

import KeyTable from "./novnc/core/input/keysym.js";
import { getKeysym } from "./novnc/core/input/util.js";

// What both clipboards last held. If the browser's has not changed since, the window's may be newer.
let sharedText = null;
let isCtrlHeld = false;

function pressWithCtrl(rfb, keysym) {
    rfb.sendKey(KeyTable.XK_Control_L, null, true);
    rfb.sendKey(keysym, null);
    // If it is really held, noVNC will release it.
    if (!isCtrlHeld) {
        rfb.sendKey(KeyTable.XK_Control_L, null, false);
    }
}

// A page that came over plain HTTP from another computer has no navigator.clipboard.
function copy(text) {
    if (navigator.clipboard) {
        return navigator.clipboard.writeText(text);
    }
    const fill = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
    };
    addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    removeEventListener("copy", fill);
    return isCopied ? Promise.resolve() : Promise.reject();
}

export function followClipboard(rfb) {
    rfb.addEventListener("clipboard", ({ detail }) => {
        // VNC's lines end in CR LF, of which noVNC 1.3 mends only the first.
        const text = detail.text.replaceAll("\r\n", "\n");
        copy(text).then(() => (sharedText = text), () => {});
    });
}

export function setUpKeys(currentRfb) {
    const rfbFor = () => (document.querySelector("dialog[open]") ? null : currentRfb());

    // These come before noVNC's own handlers, which would swallow the key that makes the browser paste.
    const onKey = (event) => {
        const rfb = rfbFor();
        isCtrlHeld = event.ctrlKey;
        const isPaste = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "v";
        if (!rfb || !(isPaste || event.metaKey || event.key === "Meta")) {
            return;
        }
        if (["Shift", "Control", "Alt"].includes(event.key)) {
            return;
        }
        event.stopImmediatePropagation();
        if (event.type === "keydown" && !isPaste && event.key !== "Meta" && getKeysym(event)) {
            event.preventDefault();
            pressWithCtrl(rfb, getKeysym(event));
        }
    };
    addEventListener("keydown", onKey, true);
    addEventListener("keyup", onKey, true);

    addEventListener("paste", (event) => {
        const rfb = rfbFor();
        if (!rfb) {
            return;
        }
        const text = event.clipboardData.getData("text/plain");
        if (text !== "" && text !== sharedText) {
            sharedText = text;
            rfb.clipboardPasteFrom(text);
        }
        pressWithCtrl(rfb, KeyTable.XK_v);
    });
}
