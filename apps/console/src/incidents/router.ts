import { router } from "../server/trpc";

export const incidentsRouter = router({});
