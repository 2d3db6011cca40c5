export { IncidentsPage as default } from "../../../incidents/incidents-page";
