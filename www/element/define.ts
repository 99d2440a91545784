import "./parts.js";
import { AllreducePlayground } from "./playground.js";

// A course page with several snippets loads this script several times.
if (!customElements.get("allreduce-playground"))
  customElements.define("allreduce-playground", AllreducePlayground);
