export { DeathPage as default } from "../../../../support/death/death-page";
