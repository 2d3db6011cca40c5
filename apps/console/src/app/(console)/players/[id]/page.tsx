export { PlayerPage as default } from "../../../../support/player/player-page";
