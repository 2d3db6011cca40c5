export { PilesPage as default } from "../../../live/piles-page";
