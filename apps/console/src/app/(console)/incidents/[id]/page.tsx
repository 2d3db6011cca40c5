export { IncidentPage as default } from "../../../../incidents/incident-page";
