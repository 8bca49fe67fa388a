// Brings files into the seat's folder, and lists it to take some out.

const CONFLICT = 409;

const element = (id) => document.getElementById(id);

async function showListing() {
    const { folder, files, cut } = await (await fetch("files")).json();
    element("folder").textContent = folder;
    element("cut").hidden = !cut;
    element("listing").replaceChildren(
        ...files.map((name) => {
            const link = document.createElement("a");
            link.textContent = name;
            link.href = "out/" + name.split("/").map(encodeURIComponent).join("/");
            link.download = name.split("/").pop();
            const item = document.createElement("li");
            item.append(link);
            return item;
        }),
    );
}

// Returns what happened, as a sentence.
async function upload(file) {
    const send = (query) => fetch(`in/${encodeURIComponent(file.name)}${query}`, { method: "PUT", body: file });
    try {
        let answer = await send("");
        if (answer.status === CONFLICT) {
            if (!confirm(`${file.name} is there already. Replace it?`)) {
                return `${file.name} was left as it was.`;
            }
            answer = await send("?replace=1");
        }
        return answer.ok ? `Brought in ${file.name}.` : `${file.name} failed: ${await answer.text()}.`;
    } catch {
        return `${file.name} failed. It may be a folder, or larger than 2 GiB.`;
    }
}

async function uploadAll(files) {
    const outcomes = [];
    for (const file of [...files]) {
        element("upload-status").textContent = `Sending ${file.name}…`;
        outcomes.push(await upload(file));
    }
    element("upload").value = "";
    element("upload-status").textContent = outcomes.join(" ");
    await showListing();
}

function open() {
    if (!element("files").open) {
        element("upload-status").textContent = "";
        element("files").showModal();
    }
    showListing();
}

export function setUpFiles(onClosed) {
    element("files-button").addEventListener("click", open);
    element("files").addEventListener("close", onClosed);
    element("upload").addEventListener("change", (event) => uploadAll(event.target.files));
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
        event.preventDefault();
        open();
        uploadAll(event.dataTransfer.files);
    });
}
