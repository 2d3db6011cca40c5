import { ActionDialog } from "../../ui/action-dialog";
import { api, type Outputs } from "../../ui/api";
import { TextField } from "../../ui/form";
import { FieldProblem } from "../../ui/read-number";
import { useMember } from "../../ui/status";

export type Character = Outputs["fleet"]["whereabouts"]["characters"][number];

/** For a character between worlds. It names the hop that is shown, so it does nothing if that has changed. */
export function CallBackButton({ character, name }: { character: Character; name: string }) {
  const { playerId, home, hop, fromWorld, worldId: toWorld, reach } = character;
  if (useMember().worlds !== null || fromWorld === null) return null;
  const isUnlisted = reach === "unlisted";
  const effect = isUnlisted
    ? `This console doesn't know ${toWorld}, so it can't make that world refuse the transfer. If ${toWorld} does exist, ${name} and all that they hold may then be in two worlds.`
    : `First ${toWorld} refuses hop ${hop} for ever, and then ${fromWorld} takes ${name} back with all that they left with. If ${toWorld} is down, this waits for it. If they have arrived by then, nothing changes.`;
  return (
    <ActionDialog
      permission="callBack"
      label="Call back"
      size="small"
      danger={isUnlisted}
      title={`Call ${name} back to ${fromWorld}`}
      effect={effect}
      send={({ reason }, field) => {
        if (isUnlisted && field("absentWorld").trim() !== toWorld)
          throw new FieldProblem("absentWorld", `Type ${toWorld} to confirm.`);
        const shown = { playerId, home, hop, fromWorld, toWorld };
        return api.fleet.callBack.mutate({ ...shown, reason, confirmNoSuchWorld: isUnlisted });
      }}
      done={(result) =>
        result.outcome === "called_back"
          ? `${name} is back in ${fromWorld}.`
          : { unfinished: `The call-back waits. ${result.message}` }
      }
    >
      {isUnlisted && (
        <TextField
          name="absentWorld"
          label="World that doesn't exist"
          hint={`Type ${toWorld} to confirm that it doesn't.`}
        />
      )}
    </ActionDialog>
  );
}
