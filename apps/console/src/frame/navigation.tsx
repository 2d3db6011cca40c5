"use client";

import {
  Activity,
  BadgeCheck,
  BookOpen,
  Coins,
  FlaskConical,
  Globe,
  HandCoins,
  KeyRound,
  Layers,
  LayoutDashboard,
  Lock,
  type LucideIcon,
  MapIcon,
  Pickaxe,
  ScrollText,
  ShieldCheck,
  Siren,
  Skull,
  UserCog,
  Users,
  Waypoints,
  Webhook,
} from "lucide-react";
import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { ApprovalsCount } from "../approvals/approvals-count";
import type { Permission } from "../server/permissions";
import { GravestoneIcon } from "../ui/icons";
import { Link } from "../ui/links";
import { useCan, useFleet, useMember } from "../ui/status";
import { splitWorld } from "../ui/world-paths";
import { InWorld, useWorldId } from "../ui/worlds";

const LAST_WORLD_KEY = "sexton-world";

/** The world that the entries lead to: the page's, or on a page about several, the one that this tab was last in. */
function useNearestWorld(): string | undefined {
  const [pageWorldId, { hasWorldsFile, worldIds }] = [useWorldId(), useFleet()];
  const [last, setLast] = useState<string | null>(null);
  useEffect(() => {
    setLast(sessionStorage.getItem(LAST_WORLD_KEY));
    if (pageWorldId) sessionStorage.setItem(LAST_WORLD_KEY, pageWorldId);
  }, [pageWorldId]);
  const known = [pageWorldId, last].find((id) => id && worldIds.includes(id));
  return known ?? (hasWorldsFile ? worldIds[0] : undefined);
}

export function Navigation() {
  const [worldId, { hasWorldsFile, worldIds }, member] = [useNearestWorld(), useFleet(), useMember()];
  const approvals = <Entry href="/approvals" icon={BadgeCheck} label="Approvals" end={<ApprovalsCount />} />;
  const ofOps = (
    <>
      <Entry href="/ops" icon={Activity} label="Ops" />
      <Entry href="/lab" icon={FlaskConical} label="Lab" permission="useLab" />
    </>
  );
  const ofStaff = (
    <>
      <Entry href="/audit" icon={ScrollText} label="Audit log" />
      <Entry href="/activity" icon={HandCoins} label="Staff activity" permission="readStaffActivity" />
      <Entry href="/staff" icon={UserCog} label="Staff" permission="manageStaff" />
      <Entry href="/keys" icon={KeyRound} label="Keys" permission="manageKeys" />
      <Entry href="/webhooks" icon={Webhook} label="Webhooks" permission="manageWebhooks" />
    </>
  );
  return (
    <nav aria-label="Main" className="flex min-h-0 flex-1 gap-4 overflow-auto md:flex-col">
      {hasWorldsFile && (
        <InWorld id={undefined}>
          <Group title="All worlds">
            <Entry href="/worlds" icon={Globe} label="Worlds" />
            {approvals}
            {member.worlds === null && <Entry href="/fleet-check" icon={ShieldCheck} label="Fleet check" />}
            {ofStaff}
          </Group>
        </InWorld>
      )}
      {worldIds.length > 0 && (
        <InWorld id={worldId}>
          <Group title={hasWorldsFile ? `In ${worldId}` : undefined}>
            <Entry href="/" icon={LayoutDashboard} label="Overview" />
            {hasWorldsFile && ofOps}
          </Group>
          <Group title="Support">
            <Entry href="/players" icon={Users} label="Players" />
            <Entry href="/deaths" icon={Skull} label="Deaths" />
            {!hasWorldsFile && approvals}
            <Entry href="/incidents" icon={Siren} label="Incidents" />
          </Group>
          <Group title="Investigate">
            <Entry href="/economy" icon={Coins} label="Economy" />
            <Entry href="/ledger" icon={BookOpen} label="Ledger" />
            <Entry href="/trace" icon={Waypoints} label="Trace" />
          </Group>
          <Group title="Live world">
            <Entry href="/locks" icon={Lock} label="Death locks" />
            <Entry href="/gravestones" icon={GravestoneIcon} label="Gravestones" />
            <Entry href="/piles" icon={Layers} label="Piles" />
            <Entry href="/resources" icon={Pickaxe} label="Resources" />
            <Entry href="/map" icon={MapIcon} label="Map" />
          </Group>
          {!hasWorldsFile && (
            <Group title="System">
              {ofOps}
              {ofStaff}
            </Group>
          )}
        </InWorld>
      )}
    </nav>
  );
}

function Group({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <div>
      {title && <p className="wrap-anywhere mb-1 px-2 font-medium text-muted text-xs max-md:hidden">{title}</p>}
      <ul aria-label={title} className="flex gap-px md:flex-col">
        {children}
      </ul>
    </div>
  );
}

interface EntryProps {
  href: string;
  icon: LucideIcon;
  label: string;
  permission?: Permission;
  end?: ReactNode;
}

function Entry({ href, icon: Icon, label, permission = "read", end }: EntryProps) {
  const path = splitWorld(usePathname()).rest;
  if (!useCan(permission)) return null;
  const current = path === href || path.startsWith(`${href}/`);
  return (
    <li>
      <Link
        href={href}
        aria-current={current ? "page" : undefined}
        className={`relative flex h-7.5 items-center gap-2.5 whitespace-nowrap rounded-md px-2 font-medium -outline-offset-2 hover:bg-hover ${current ? "bg-hover" : "text-ink/75"}`}
      >
        <Icon className={`size-4 shrink-0 ${current ? "text-accent" : "text-muted"}`} strokeWidth={1.75} />
        <span className="flex-1">{label}</span>
        {end}
      </Link>
    </li>
  );
}
