// Passes the server's selection on to the other components.

import { announce, preview, selection } from "../shared/selection.js";

export default function ({ data }) {
  const same = JSON.stringify(data.ids) === JSON.stringify(selection.ids);
  preview(null); // What started it may be gone, and would then never end it.
  announce({ ...data, source: same ? selection.source : null });
}
