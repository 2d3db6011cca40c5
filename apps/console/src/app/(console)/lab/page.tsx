export { LabPage as default } from "../../../lab/lab-page";
