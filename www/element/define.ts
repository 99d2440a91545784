import { AllreducePlayground } from "./playground.js";

export { AllreducePlayground };

declare global {
  interface HTMLElementTagNameMap {
    "allreduce-playground": AllreducePlayground;
  }
}

// A course page with several snippets loads this script several times.
if (!customElements.get("allreduce-playground"))
  customElements.define("allreduce-playground", AllreducePlayground);
