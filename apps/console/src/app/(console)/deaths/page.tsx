export { DeathsPage as default } from "../../../support/deaths-page";
