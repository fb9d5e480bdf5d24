package rhumb.connector.postgres.cdc.stream;

import rhumb.cdc.connection.Connections;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.plan.CdcPlan;
import rhumb.connector.postgres.cdc.catalog.LiveCatalog;
import rhumb.connector.postgres.cdc.links.LinkPlanner;
import rhumb.connector.postgres.cdc.wal.Visibility;

/** What the log's thread works with, from one pause of the source to the next. */
public record WalContext(
        CdcPlan plan,
        Connections connections,
        Visibility visibility,
        LiveCatalog catalog,
        LinkStore store,
        LinkPlanner links,
        boolean startsInThePast,
        boolean takesLaterValues) {}
