/** S3 as a file system, for Java's {@link java.nio.file.Files} and for Flink. */
@NullMarked
package rhumb.connector.s3;

import org.jspecify.annotations.NullMarked;
