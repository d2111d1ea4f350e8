import { useState } from "react";

/** Not SVG, which is a document rather than a picture. */
const EMBEDDED = /^data:image\/(?:png|jpeg|gif|webp|avif);base64,/i;

/** An image is never fetched: the request would tell its host that the transcript was opened. */
export function EmbeddedImage({ url, description }: { url: string | null; description: string }) {
  const [isBroken, setBroken] = useState(false);
  if (url && EMBEDDED.test(url) && !isBroken) {
    return <img className="picture" src={url} alt={description} onError={() => setBroken(true)} />;
  }
  const address = url && !url.startsWith("data:") ? `: ${url}` : "";
  return (
    <span className="missing-picture">
      {description} (not shown{address})
    </span>
  );
}
