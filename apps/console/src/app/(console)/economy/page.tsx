export { EconomyPage as default } from "../../../economy/economy-page";
