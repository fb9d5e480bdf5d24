package rhumb.cdc.sql;

import java.io.Serializable;

/** Opens sessions on one database. It holds secrets, so it travels with the job and never goes into state. */
public interface Dialect extends Serializable {
    /** It connects when it is first asked. */
    SqlSession openSession();
}
