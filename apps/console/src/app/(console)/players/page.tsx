export { PlayersPage as default } from "../../../support/players-page";
