"use client";

import {
  Activity,
  BadgeCheck,
  BookOpen,
  Coins,
  FlaskConical,
  HandCoins,
  KeyRound,
  Layers,
  LayoutDashboard,
  Lock,
  type LucideIcon,
  MapIcon,
  Pickaxe,
  ScrollText,
  Siren,
  Skull,
  Users,
  Waypoints,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ApprovalsCount } from "../approvals/approvals-count";
import type { Permission } from "../server/permissions";
import { GravestoneIcon } from "../ui/icons";
import { useCan } from "../ui/status";

export function Navigation() {
  return (
    <nav aria-label="Main" className="flex min-h-0 flex-1 gap-4 overflow-auto md:flex-col">
      <Group>
        <Entry href="/" icon={LayoutDashboard} label="Overview" />
      </Group>
      <Group title="Support">
        <Entry href="/players" icon={Users} label="Players" />
        <Entry href="/deaths" icon={Skull} label="Deaths" />
        <Entry href="/approvals" icon={BadgeCheck} label="Approvals" end={<ApprovalsCount />} />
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
      <Group title="System">
        <Entry href="/ops" icon={Activity} label="Ops" />
        <Entry href="/lab" icon={FlaskConical} label="Lab" permission="useLab" />
        <Entry href="/audit" icon={ScrollText} label="Audit log" />
        <Entry href="/activity" icon={HandCoins} label="Staff activity" permission="readStaffActivity" />
        <Entry href="/staff" icon={KeyRound} label="Staff" permission="manageStaff" />
      </Group>
    </nav>
  );
}

function Group({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <div>
      {title && <p className="mb-1 px-2 font-medium text-muted text-xs max-md:hidden">{title}</p>}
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
  const path = usePathname();
  if (!useCan(permission)) return null;
  const current = path === href || path.startsWith(`${href}/`);
  return (
    <li>
      <Link
        href={href}
        prefetch={false}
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
