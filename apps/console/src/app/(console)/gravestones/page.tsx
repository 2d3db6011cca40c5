export { GravestonesPage as default } from "../../../live/gravestones-page";
