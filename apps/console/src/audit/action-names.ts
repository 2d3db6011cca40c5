const NAMES = new Map([
  ["auth.signIn", "Sign in"],
  ["auth.signOut", "Sign out"],
  ["auth.refuse", "Access refused"],
  ["account.setRole", "Change role"],
  ["account.setPassword", "Change password"],
  ["account.setWorlds", "Change worlds"],
  ["key.add", "Key added"],
  ["key.revoke", "Key revoked"],
  ["key.confirm", "Restored key confirmed"],
  ["key.restore", "Key came back in a restore"],
  ["key.refuse", "Key turned away"],
  ["key.use", "Key used"],
  ["key.adopt", "Key found in a world"],
  ["key.import", "Key imported"],
  ["account.link", "Link to single sign-on"],
  ["account.unlink", "Unlink from single sign-on"],
  ["account.lapse", "Access lost with group"],
  ["account.addSecondFactor", "Add second factor"],
  ["account.removeSecondFactor", "Remove second factor"],
  ["account.resetSecondFactor", "Reset second factor"],
  ["account.newBackupCodes", "New backup codes"],
  ["account.signInLink", "Make sign-in link"],
  ["auth.requireSecondFactor", "Require second factor"],
  ["auth.endSignIns", "End sign-ins"],
  ["webhook.rotate", "Rotate webhook secret"],
  ["webhook.retry", "Resend webhook"],
  ["records.import", "Import staff records"],
  ["erasure.order", "Erase in every world"],
  ["approval.request", "Ask for approval"],
  ["approval.approve", "Approve request"],
  ["approval.reject", "Reject request"],
  ["approval.withdraw", "Withdraw request"],
  ["approval.settle", "Request found delivered"],
  ["approval.lapse", "Request lapsed"],
  ["audit.export", "Export audit log"],
  ["ledger.export", "Export ledger"],
  ["player.export", "Export player's data"],
  ["player.erase", "Erased from staff records"],
  ["staff.confiscate", "Confiscate"],
  ["staff.erasePlayer", "Erase player's names"],
  ["fleet.mend", "Mend the fleet"],
  ["hop.callBack", "Call transfer back"],
  ["tie.settle", "Settle a tie"],
  ["staff.finishHop", "Finish hop"],
  ["staff.retireCopy", "Retire stale copy"],
  ["staff.reviveCopy", "Revive retired copy"],
  ["staff.learnHop", "Correct hop number"],
  ["staff.voidHop", "Void hop"],
  ["staff.takeBackHop", "Take character back"],
  ["staff.sendParcel", "Send parcel"],
  ["staff.receiveParcel", "Receive parcel"],
  ["staff.learnParcel", "Record forgotten parcel"],
  ["staff.liftFence", "Allow hops again"],
  ["LOOT_SUCCESS", "Gravestone looted"],
  ["LOOT_FAILED", "Looting refused"],
  ["COMMAND_BROKEN", "Command hit a bug"],
  ["DEATH_LOCK_STALE", "Stale lock respawned"],
  ["DEATH_PERSIST_DESYNC", "Save retry failed"],
  ["DEATH_PERSIST_RETRY_QUEUE_FULL", "Retry queue full"],
  ["DEATH_PERSIST_RETRY_UNAVAILABLE", "Retry queue down"],
]);

/** "wrong_password" and "wrongPassword" both become "Wrong password". */
export function inWords(code: string): string {
  const words = code
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[._]/g, " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** "staff.forceRespawn" becomes "Force respawn", and "account.disable" becomes "Disable account". */
export function actionName(action: string): string {
  return NAMES.get(action) ?? inWords(action.replace(/^staff\./, "").replace(/^(\w+)\.(\w+)$/, "$2 $1"));
}
